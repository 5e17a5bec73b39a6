// The fictional client files of the example project, embedded.
import estimate from "../examples/client/cost-estimate.xlsx" with { type: "bytes" };
import quotation from "../examples/client/equipment-quotation.csv" with { type: "bytes" };
import loanOffer from "../examples/client/loan-offer.md" with { type: "bytes" };
import marketNote from "../examples/client/market-note.md" with { type: "bytes" };
import siteNote from "../examples/client/site-note.md" with { type: "bytes" };

export const CLIENT_FILES = {
  estimate: { name: "投资与成本估算.xlsx", bytes: estimate },
  quotation: { name: "设备报价单.csv", bytes: quotation },
  market: { name: "市场调研纪要.md", bytes: marketNote },
  loan: { name: "贷款意向书.md", bytes: loanOffer },
  site: { name: "建设条件与方案说明.md", bytes: siteNote },
};
