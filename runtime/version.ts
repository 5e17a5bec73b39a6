import project from "../deno.json" with { type: "json" };

export const VERSION: string = project.version;

/** The layout of everything stored. Raise it only together with a tested migration. */
export const FORMAT = 1;
