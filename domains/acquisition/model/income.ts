// What each kind of business gives the accounts, and the VAT that its prices may include.
import { RATES } from "../../facts/finance.ts";
import { type Expr, onePlus, type Ref } from "../../graph/expr.ts";
import { RATE } from "../../graph/units.ts";
import { type Flow, type Holding, NIL } from "./holding.ts";

export interface Income {
  /** Net of VAT. */
  revenue: Flow;
  vatRate: Ref;
  costs: Flow[];
}

const VAT = {
  hotel: ["住宿和餐饮", RATES.vatServices],
  lease: ["租金", RATES.vatProperty],
  power: ["售电", RATES.vatGoods],
} as const;

export interface Vat {
  rate(): Ref;
  /** What a price is divided by, if it includes the tax. */
  divisor?: Expr;
}

/** A price that includes VAT cannot be taken at a rate of 0, so there the statutory rate stands in. */
export function vatOn(holding: Holding, business: keyof typeof VAT): Vat {
  const tax = holding.fields("tax", "税费");
  const [name, fallback] = VAT[business];
  const included = tax.given.prices_include_vat;
  const rate = (): Ref =>
    tax.child("vat_rates").input(business, `${name}的增值税税率`, RATE, included ? { fallback } : NIL);
  return { rate, divisor: included ? onePlus(rate()) : undefined };
}
