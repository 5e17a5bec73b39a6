import { type Figures, figuresOf } from "../../finance/figures.ts";
import type { FinanceSubject } from "./subject.ts";

export function figuresIn({ run }: FinanceSubject): Figures {
  return run ? figuresOf(run) : { rows: new Map(), startYear: 0, constructionYears: 0, notes: {} };
}
