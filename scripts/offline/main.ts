// The entry of the offline binary. The product is imported late, so that no chunk of it runs before the polyfills.
import "./polyfills.ts";

await import("../../main.ts");
