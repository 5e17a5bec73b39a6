import { type Expr, onePlus } from "../../graph/expr.ts";
import type { Study } from "./study.ts";

/** VAT on an amount, as a rate or as a sum. */
export interface VatTerms {
  rate?: Expr;
  amount?: Expr;
}

export interface VatSplit {
  /** What the tables show: net or gross, by the price basis. */
  booked: Expr;
  vat: Expr | undefined;
}

export function splitVat(
  quoted: Expr,
  { rate, amount }: VatTerms,
  quotedGross: boolean,
  bookedGross: boolean,
): VatSplit {
  const vat = rate ? quoted.over(quotedGross && onePlus(rate)).times(rate) : amount;
  if (!vat || quotedGross === bookedGross) return { booked: quoted, vat };
  return { booked: bookedGross ? quoted.plus(vat) : quoted.minus(vat), vat };
}

/** Where input VAT cannot be deducted, it is part of the cost. */
export function purchase(study: Study, quoted: Expr, terms: VatTerms, quotedGross: boolean = study.gross): VatSplit {
  const deductible = study.option("vat_credit") !== "none";
  const { booked, vat } = splitVat(quoted, terms, quotedGross, study.gross || !deductible);
  return { booked, vat: deductible ? vat : undefined };
}

/** A purchase as it was booked, less any VAT in it, deductible or not. */
export function withoutVat(study: Study, booked: Expr, terms: VatTerms): Expr {
  return splitVat(booked, terms, study.gross || study.option("vat_credit") === "none", false).booked;
}
