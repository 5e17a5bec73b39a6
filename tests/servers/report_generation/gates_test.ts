import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { prepareExample } from "../../../commands/example_report.ts";
import { chooseMarket } from "../../../commands/example_study.ts";
import plant from "../../../examples/plant.json" with { type: "json" };
import { preparedStudy } from "../../support/reports.ts";
import type { Loose } from "../../support/session.ts";
import { paragraphsIn, partsOf } from "../../support/word.ts";

const code = (tag: string) => `lvke-report-generation.${tag}`;

Deno.test("the gates of a report", async (test) => {
  await using s = await preparedStudy();
  const formal = (report_revision_id: string) =>
    s.call("report_export_docx", { report_revision_id, kind: "formal_candidate" });
  const closed = async (revision: string) => (await formal(revision)).open_gates.map(({ gate }: Loose) => gate);
  const estimate = (await s.ok("finance_run_model", { spec: plant })).run_id;

  await test.step("ids that are unknown, of another workspace or of another run", async () => {
    const { finance_tables_package_id: package_id } = await s.ok("tables_render", { run_id: estimate });
    const prepare = (finance_binding: object, more = {}) => s.call("report_prepare", { finance_binding, ...more });
    assert.equal((await prepare({ run_id: `run_${"0".repeat(24)}` })).code, code("not_found"));
    const elsewhere = await prepare({ run_id: s.run_id }, { workspace_id: "乙" });
    assert.deepEqual([elsewhere.code, /属于工作区 default/.test(elsewhere.message)], [code("wrong_workspace"), true]);
    assert.equal((await prepare({ run_id: s.run_id, package_id })).code, code("finance_binding_mismatch"));
    assert.equal(
      (await prepare({ run_id: s.run_id, kind: "asset_acquisition" })).code,
      code("finance_binding_mismatch"),
    );
  });

  await test.step("a formal export is refused for a P0, an estimate or a missing binding, and leaves no file", async () => {
    const wrong = await s.write(await s.start(), "financing", "项目总投资为18,000万元。");
    assert.deepEqual(await closed(wrong.report_revision_id), ["no_p0"]);
    const report_preparation_id = await prepareExample(s.ok, estimate, s.evidence_pack_id);
    assert.deepEqual(await closed(await s.start({ report_preparation_id })), ["formal_evidence"]);
    const bare = await s.call("report_prepare", { finance_binding: { run_id: s.run_id } });
    assert.deepEqual(await closed(await s.start({ report_preparation_id: bare.report_preparation_id })), [
      "tables_package",
      "evidence_pack",
    ]);
    assert.equal(existsSync(s.host.config.outputDir), false);
    assert.equal((await s.call("lvke_list_resources", { kind: "report-generation/artifacts" })).status, "empty");
  });

  await test.step("with nothing upstream, an outline of one's own is drafted and exported as a marked draft", async () => {
    const outline = ["一、背景", { title: "方案", section_id: "plan" }, { title: "细节", parent_section_id: "plan" }];
    const prepared = await s.call("report_prepare", { outline, project_metadata: { name: "甲/乙:项目" } });
    assert.deepEqual([prepared.status, prepared.evidence_policy], ["partial", "controlled_assumption"]);
    assert.deepEqual(prepared.sections.map(({ title, level }: Loose) => [title, level]), [["背景", 1], ["方案", 1], [
      "细节",
      2,
    ]]);
    const first = await s.start({ report_preparation_id: prepared.report_preparation_id });
    const { report_revision_id } = await s.write(first, "细节", "总投资{{fin:total_investment}}");
    const replies = [];
    for (const tool of ["report_validate", "report_get_readiness", "report_export_docx"]) {
      replies.push(await s.call(tool, { report_revision_id }));
    }
    assert.deepEqual(replies.map(({ status }) => status), ["blocked", "partial", "partial"]);
    for (const { issues } of replies) assert.deepEqual(issues, replies[0].issues);
    const printed = paragraphsIn(partsOf(await Deno.readFile(replies[2].files[0].path))["word/document.xml"]);
    for (const text of ["尚未绑定财务测算。", replies[0].issues[0].message]) assert.ok(printed.includes(text), text);
  });

  await test.step("an open P1 goes on to review, and stale planning stops the export", async () => {
    const revision = await s.start({ chapters: [1] });
    const exported = await formal(revision);
    assert.deepEqual([exported.status, exported.files.length], ["partial", 3]);
    await chooseMarket(s.ok, s, "orders");
    assert.deepEqual(await closed(revision), ["upstream_current"]);
  });

  await test.step("the formal profile exports no draft", async () => {
    s.host.config.profile = "formal";
    assert.equal(
      (await s.call("report_export_docx", { report_revision_id: await s.start() })).code,
      code("draft_export_refused"),
    );
  });
});
