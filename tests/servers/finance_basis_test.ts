import assert from "node:assert/strict";
import { CLIENT_FILES } from "../../commands/example_files.ts";
import { plant } from "../support/finance.ts";
import { cellsOf, openWorkbook } from "../support/libreoffice.ts";
import { type Loose, session } from "../support/session.ts";

const PRICE = "/revenue/0/unit_price_yuan";

async function office(settings = {}) {
  const lvke = await session({ settings });
  const imported = async (original_filename: string, content: Uint8Array | string) => {
    const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
    const { file_id } = await lvke.ok("source_import_content", { original_filename, content_base64: bytes.toBase64() });
    return (locator: string) => ({ source_id: file_id, locator });
  };
  const [estimate, market, loan] = await Promise.all(
    [CLIENT_FILES.estimate, CLIENT_FILES.market, CLIENT_FILES.loan].map(({ name, bytes }) => imported(name, bytes)),
  );
  const cells = (sheet: string, ...addresses: string[]) =>
    addresses.map((address) => estimate(`cell:${sheet}!${address}`));
  const entries: Loose[] = [
    { pointer: "/investment/items", bindings: cells("投资估算", "C3", "D3", "E4", "E5", "E6", "E7", "E8") },
    { pointer: "/costs/items", bindings: cells("经营成本", "C3", "C4", "C5", "C6", "C7") },
    { pointer: "/costs/staff", bindings: cells("劳动定员", "C3", "D3", "C4", "D4") },
    { pointer: "/costs", bindings: cells("费率", "C3", "C4", "C5") },
    { pointer: "/revenue/0", bindings: [market("设计产能为20万套"), market("985元/套")] },
    { pointer: "/financing", bindings: ["60%", "4.2%", "70%", "3.5%"].map(loan) },
    ...["/timeline", "/assets", "/working_capital", "/evaluation", "/investment"].map((pointer) => ({
      pointer,
      reason: "同类项目的经验值",
    })),
  ];
  const { spec_id } = await lvke.ok("finance_prepare_spec", { spec: plant() });
  const explain = (entries: Loose[], id = spec_id) =>
    lvke.call("finance_build_basis_of_estimate", { spec_id: id, entries });
  const confirmedRun = async (id: string) =>
    await lvke.ok("finance_run_model", { spec_id: (await lvke.ok("finance_confirm_spec", { spec_id: id })).spec_id });
  return { ...lvke, imported, market, entries, explain, confirmedRun };
}

const gapsOf = (reply: Loose) =>
  reply.material_inputs_without_basis.map(({ pointer, needs }: Loose) => `${pointer} ${needs}`);

Deno.test("evidence and confirmation together make a run formal, and its files lose their mark", async () => {
  await using lvke = await office({ LVKE_MCP_PROFILE: "core" });
  const candidate = await lvke.explain(lvke.entries);
  assert.deepEqual([candidate.status, gapsOf(candidate), candidate.warnings], ["ok", [], []]);
  assert.equal(
    (await lvke.ok("finance_run_model", { spec_id: candidate.spec_id })).evidence_policy,
    "controlled_assumption",
  );

  const { run_id, evidence_policy } = await lvke.confirmedRun(candidate.spec_id);
  assert.equal(evidence_policy, "formal_evidence");
  await lvke.ok("tables_validate", { run_id, validation_scope: "formal" });
  const { files: [{ path }] } = await lvke.ok("tables_export_xlsx", { run_id });
  const texts = (await openWorkbook(await Deno.readFile(path))).worksheets.flatMap(cellsOf).map(({ value }: Loose) =>
    value
  );
  assert.doesNotMatch(path + texts.join(), /估算预览/);
  assert.ok(
    texts.some((text: string) =>
      /^《投资与成本估算.xlsx》cell:经营成本!C3（A 级）：“铝锭及辅料 [|] .*11,?200/.test(text)
    ) &&
      texts.includes("说明：同类项目的经验值"),
  );
});

Deno.test("a reason does not stand in for a fact's evidence, and a forecast needs its reason", async () => {
  await using lvke = await office();
  const entries = lvke.entries.filter(({ pointer }) => !["/revenue/0", "/evaluation"].includes(pointer));
  const reply = await lvke.explain([...entries, { pointer: "/revenue/0", reason: "业主口述" }]);
  assert.deepEqual(gapsOf(reply), [
    "/revenue/0/capacity evidence",
    `${PRICE} evidence`,
    "/evaluation/discount_rate reason",
  ]);
  assert.equal((await lvke.confirmedRun(reply.spec_id)).evidence_policy, "controlled_assumption");
});

Deno.test("a place that does not hold the number, in its unit, is refused", async () => {
  await using lvke = await office();
  const other = await lvke.imported("询价.md", "单价为985元/吨。\n\n单价为980元/套。\n\n单价为0.0985万元/套。");
  for (const binding of [other("para:1"), other("para:2"), lvke.market("设计产能为20万套")]) {
    const reply = await lvke.explain([{ pointer: PRICE, binding }]);
    assert.match(reply.code, /basis_invalid/);
    assert.match(reply.field_errors[0].message, /985元\/套/);
  }
  assert.equal((await lvke.explain([{ pointer: PRICE, binding: other("para:3") }])).inputs_with_evidence, 1);
  assert.match((await lvke.explain([{ pointer: PRICE, binding: other("para:9") }])).code, /evidence_unresolved/);
  assert.match(
    (await lvke.explain([{ pointer: "/revenue/0/price", reason: "甲" }])).field_errors[0].message,
    /unit_price_yuan/,
  );
});

Deno.test("a changed input loses its basis and the others keep theirs", async () => {
  await using lvke = await office();
  const { spec_id: base_spec_id } = await lvke.explain(lvke.entries);
  const revise = async (...patch: Loose[]) => gapsOf(await lvke.ok("finance_prepare_spec", { base_spec_id, patch }));
  assert.deepEqual(await revise({ op: "replace", path: PRICE, value: 990 }), [`${PRICE} evidence`]);
  assert.deepEqual(await revise({ op: "replace", path: "/evaluation/discount_rate", value: 0.06 }), [
    "/evaluation/discount_rate reason",
  ]);
  assert.deepEqual(await revise({ op: "replace", path: "/costs/items/1/name", value: "蒸汽" }), [
    "/costs/items/1/amount_wan evidence",
  ]);
  assert.deepEqual(await revise({ op: "replace", path: "/project/name", value: "新名称" }), []);
});

Deno.test("cutting an input until it is small, or to nothing, does not excuse it", async () => {
  await using lvke = await office();
  const { spec_id: base_spec_id } = await lvke.explain(lvke.entries);
  const revise = async (path: string, value: unknown) =>
    gapsOf(await lvke.ok("finance_prepare_spec", { base_spec_id, patch: [{ op: "add", path, value }] }));
  const materials = "/costs/items/0/amount_wan";
  assert.deepEqual(await revise(materials, 1.15), [`${materials} evidence`]);
  assert.deepEqual(await revise(materials, 0), [`${materials} reason`]);
  assert.deepEqual(await revise("/financing/loans/0/rate", 0), ["/financing/loans/0/rate reason"]);
  assert.deepEqual(await revise("/tax", { income_tax_rate: 0.15 }), ["/tax/income_tax_rate reason"]);
  assert.deepEqual(await revise("/tax", { income_tax_rate: 0.25 }), []);
});

Deno.test("items that are each immaterial need evidence when together they are not", async () => {
  await using lvke = await office();
  const { spec_id: base_spec_id } = await lvke.explain(lvke.entries);
  const added = async (count: number) => {
    const patch = Array.from({ length: count }, (_, at) => (
      { op: "add", path: "/costs/items/-", value: { name: `辅料${at}`, kind: "material", amount_wan: 30 } }
    ));
    return gapsOf(await lvke.ok("finance_prepare_spec", { base_spec_id, patch }));
  };
  assert.deepEqual(await added(1), []);
  assert.ok((await added(40)).length > 30);
});

Deno.test("an input's basis quotes its source, so that a number of something else can be seen", async () => {
  await using lvke = await office();
  const rival = await lvke.imported("竞品.md", "经调研，对手的高端产品售价为985元/套，销量不详。");
  const { spec_id } = await lvke.explain([{ pointer: PRICE, binding: rival("para:1") }]);
  const { run_id } = await lvke.ok("finance_run_model", { spec_id });
  const explained = await lvke.ok("finance_explain", { run_id, key: PRICE });
  assert.match(JSON.stringify(explained), /：“对手的高端产品售价为985元\/套”/);
});

Deno.test("text that a caller supplied certifies nothing, and test data marks the run", async () => {
  await using lvke = await office();
  const { source_snapshot_id } = await lvke.ok("data_import_external_snapshot", {
    url: "https://www.example.gov.cn/price",
    title: "价格",
    content: "供货单价为985元/套，设计产能为20万套。",
    provider: "browser",
    provider_tool: "read_page",
    retrieved_at: "2026-12-01T00:00:00Z",
    content_kind: "extracted_full_text",
  });
  const rest = lvke.entries.filter(({ pointer }) => pointer !== "/revenue/0");
  const supplied = await lvke.explain([...rest, {
    pointer: "/revenue/0",
    binding: { source_id: source_snapshot_id, locator: "para:1" },
  }]);
  assert.equal(gapsOf(supplied).length, 2);

  const fixture = { pointer: PRICE, binding: { ...lvke.market("985元/套"), evidence_track: "technical_fixture" } };
  assert.equal(
    (await lvke.confirmedRun((await lvke.explain([...lvke.entries, fixture])).spec_id)).evidence_policy,
    "technical_fixture",
  );
});
