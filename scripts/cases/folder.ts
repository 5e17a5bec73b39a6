// Case files on disk.
import { judge, type Judgement } from "./judge.ts";

export async function caseFilesIn(folder: string): Promise<string[]> {
  const entries = await Array.fromAsync(Deno.readDir(folder));
  return entries.filter(({ name, isDirectory }) => !isDirectory && name.endsWith(".json")).map(({ name }) => name)
    .sort();
}

/** A file that is no case, or that makes the product throw, fails without stopping the others. */
export async function judgeFile(path: string): Promise<Judgement> {
  try {
    return judge(JSON.parse((await Deno.readTextFile(path)).replace(/^\uFEFF/, "")));
  } catch (error) {
    return { result: "failed", reasons: [error instanceof Error ? error.message : String(error)] };
  }
}
