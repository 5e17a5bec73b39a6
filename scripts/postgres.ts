// Debian's PostgreSQL, in a scratch folder and on a free port of the loopback.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import postgres from "postgres";

const VERSIONS = "/usr/lib/postgresql";
const BIN = ((): string | undefined => {
  try {
    return join(VERSIONS, readdirSync(VERSIONS).sort().at(-1)!, "bin");
  } catch {
    return undefined;
  }
})();
export const HAS_POSTGRES: boolean = BIN !== undefined;

/** PostgreSQL refuses to run as root. */
const NOBODY = Deno.uid() === 0 ? { uid: 65534, gid: 65534 } : undefined;

export interface Cluster extends AsyncDisposable {
  start(): Promise<void>;
  stop(): Promise<void>;
  execute(url: string, statement: string): Promise<void>;
  /** The URL of a new, empty one. */
  database(): Promise<string>;
}

export async function cluster(): Promise<Cluster> {
  const folder = await Deno.makeTempDir({ prefix: "lvke-postgres-" });
  if (NOBODY) await Deno.chown(folder, NOBODY.uid, NOBODY.gid);
  const data = join(folder, "data");
  const run = async (program: string, ...args: string[]): Promise<void> => {
    const { success, stderr } = await new Deno.Command(join(BIN!, program), { args, cwd: folder, ...NOBODY })
      .output();
    if (!success) throw new Error(`${program}: ${new TextDecoder().decode(stderr)}`);
  };
  const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const { port } = listener.addr;
  listener.close();
  const options = `-p ${port} -c listen_addresses=127.0.0.1 -c unix_socket_directories=''`;
  const start = (): Promise<void> => run("pg_ctl", "start", "-w", "-D", data, "-l", join(folder, "log"), "-o", options);
  const stop = (): Promise<void> => run("pg_ctl", "stop", "-w", "-m", "fast", "-D", data);
  await run("initdb", "-D", data, "-U", "lvke", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync");
  await start();

  const urlOf = (name: string): string => `postgres://lvke:database-password@127.0.0.1:${port}/${name}`;
  async function execute(url: string, statement: string): Promise<void> {
    const sql = postgres(url);
    await sql.unsafe(statement).finally(() => sql.end());
  }
  let count = 0;
  return {
    start,
    stop,
    execute,
    async database() {
      const name = `test${++count}`;
      await execute(urlOf("postgres"), `create database ${name}`);
      return urlOf(name);
    },
    async [Symbol.asyncDispose]() {
      await stop();
      await Deno.remove(folder, { recursive: true });
    },
  };
}
