// How this program is started, for whoever has to start it again.
import { fileURLToPath } from "node:url";
import project from "../deno.json" with { type: "json" };

/** The flags of the `start` task, which are all that the program may do. */
export const RUN_FLAGS: readonly string[] = project.tasks.start.replaceAll("'", "").split(" ")
  .filter((word) => word.startsWith("--"));

/** With whole paths, since a client has its own folder and PATH. `deno install` only wraps the source in a script. */
export function ownCommand(): string[] {
  if (Deno.build.standalone) return [Deno.execPath()];
  const inCheckout = (name: string): string => fileURLToPath(new URL(`../${name}`, import.meta.url));
  return [Deno.execPath(), "run", ...RUN_FLAGS, "--config", inCheckout("deno.json"), inCheckout("main.ts")];
}
