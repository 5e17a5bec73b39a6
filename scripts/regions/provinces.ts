// Which province Natural Earth's 1:10m outlines put a point in. They owe nothing to the join that made the seats.
type Ring = [lng: number, lat: number][];
type Geometry = { type: "Polygon"; coordinates: Ring[] } | { type: "MultiPolygon"; coordinates: Ring[][] };

export interface Outlines {
  features: { properties: { name: string }; geometry: Geometry }[];
}

const KM_PER_DEGREE = 111.2;

/** Its name, and 0; or for a point in none, as on a simplified coast, the nearest and the km to it. */
export function provinceAt(features: Outlines["features"], at: { lat: number; lng: number }): [string, number] {
  const east = KM_PER_DEGREE * Math.cos(at.lat * Math.PI / 180);
  const gaps = features.map(({ properties, geometry: { type, coordinates } }): [string, number] => {
    let [isInside, nearest] = [false, Infinity];
    for (const ring of type === "Polygon" ? coordinates : coordinates.flat()) {
      // In km from the point, which is inside if a ray from it crosses an odd number of edges.
      const corners = ring.map(([lng, lat]) => [(lng - at.lng) * east, (lat - at.lat) * KM_PER_DEGREE]);
      for (const [index, [x, y]] of corners.slice(1).entries()) {
        const [dx, dy] = [corners[index][0] - x, corners[index][1] - y];
        if (y > 0 !== y + dy > 0 && x - y * dx / dy > 0) isInside = !isInside;
        const along = Math.max(0, Math.min(1, -(x * dx + y * dy) / (dx * dx + dy * dy) || 0));
        nearest = Math.min(nearest, Math.hypot(x + along * dx, y + along * dy));
      }
    }
    return [properties.name, isInside ? 0 : Math.ceil(nearest * 10) / 10];
  });
  return gaps.sort((a, b) => a[1] - b[1])[0];
}
