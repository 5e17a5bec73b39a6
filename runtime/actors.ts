// Who acts.
import { Refusal } from "./outcome.ts";

export const ACTOR_REQUIRED = "actor_required";

export function actorRequired(): Refusal {
  return new Refusal(ACTOR_REQUIRED, "签审和发布须记录姓名：请向用户确认由谁负责，填入参数 actor。", {
    data: { missing_inputs: ["actor"] },
  });
}

/** Spacing, case, width and invisible characters do not make another person. */
export function samePerson(a: string, b: string): boolean {
  const [first, second] = [a, b].map((name) => name.normalize("NFKC").toLowerCase().replace(/[\s\p{Cf}]/gu, ""));
  return first === second;
}
