// The row of a run that a case means by a name. A name that is not listed is taken as the row's own key.

function table(synonyms: Record<string, string>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(synonyms).flatMap(([key, names]) => names.split(" ").map((name) => [name, key])),
  );
}

/** Names that stand alone. */
export const SCALARS: Record<string, string> = table({
  fixed_assets_value: "fixed_asset_original_value fixed_assets_original_value",
  deductible_vat: "deductible_construction_vat",
  equity_total: "equity equity_contribution total_equity",
  loan_1_rate: "effective_loan_rate",
  project_irr_pre_tax: "project_pre_tax_irr",
  project_irr: "project_post_tax_irr",
  project_npv_pre_tax: "project_pre_tax_npv",
  project_npv: "project_post_tax_npv",
  payback_years_pre_tax: "project_pre_tax_payback_years project_pre_tax_static_payback_years",
  payback_years: "project_post_tax_payback_years project_post_tax_static_payback_years static_payback_years",
  dynamic_payback_years: "project_post_tax_dynamic_payback_years project_post_tax_discounted_payback_years",
  mean_icr: "icr_mean",
  mean_dscr: "dscr_mean",
  min_icr: "icr_min",
  min_dscr: "dscr_min",
  enpv: "economic_npv",
  eirr: "economic_irr",
  break_even_output: "break_even_quantity",
  break_even_price: "break_even_price_yuan",
});

/** Names that take a year. Some are keys of the model too, where they mean a total or all loans together. */
export const YEARLY: Record<string, string> = table({
  price_contingency_by_year: "price_contingency",
  construction_spending: "construction_investment",
  construction_interest_accrued: "construction_interest",
  funds_used: "total_investment",
  equity_paid_in: "equity equity_contribution",
  working_capital_required: "working_capital",
  working_capital_increase: "working_capital_added",
  vat_credit: "vat_credit_carried",
  taxes_and_surcharges: "surcharges taxes_and_surcharge sales_tax_and_surcharges",
  subsidy: "taxable_subsidy subsidy_income",
  amortisation: "amortization",
  fixed_assets_net: "net_book_value fixed_asset_net_value",
  debt_interest: "interest",
  interest: "interest_expense",
  loan_1_draws: "loan_draw loan_draws",
  loan_1_opening: "loan_opening_balance opening_loan_balance",
  loan_1_interest: "loan_interest",
  loan_1_principal: "principal loan_principal",
  loan_1_service: "loan_payment",
  loan_1_closing: "loan_balance loan_closing_balance closing_loan_balance",
  short_term_draws: "short_term_loan",
  short_term_interest: "short_term_loan_interest",
  profit_before_tax: "total_profit pre_tax_profit",
  loss_offset: "loss_used",
  net_profit: "profit_after_tax",
  adjusted_income_tax: "adjusted_tax",
  cumulative_reserves: "cumulative_statutory_reserve",
  project_flow_pre_tax: "project_pre_tax_flow",
  project_flow: "project_post_tax_flow",
  cumulative_flow_pre_tax: "cumulative_project_pre_tax_flow project_pre_tax_cumulative_flow",
  cumulative_flow: "cumulative_project_post_tax_flow project_post_tax_cumulative_flow",
  project_flow_pre_tax_in: "project_inflow",
  project_flow_pre_tax_out: "project_pre_tax_outflow",
  equity_flow_in: "equity_inflow",
  equity_flow_out: "equity_outflow",
});

/** Whole flows by time, which is what the model discounts. */
export const FLOWS: Record<string, string> = table({
  project_flow_pre_tax_by_time: "project_pre_tax_flows",
  project_flow_by_time: "project_post_tax_flows",
  equity_flow_by_time: "equity_flows",
  economic_flow_by_time: "economic_flows",
});

/** Amounts for which a project with nothing of the kind has no row. */
export const ZERO_IF_ABSENT: RegExp =
  /^((loan_1|short_term|working_capital_loan)_(opening|draws|interest|principal|service|closing)|expensed_maintenance)$/;
