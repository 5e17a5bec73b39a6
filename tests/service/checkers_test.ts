// The protocol's official checkers. They need Node 22; LVKE_TEST_CHECKERS names the node_modules/.bin that has all three.
import assert from "node:assert/strict";
import { join } from "node:path";
import pLimit from "p-limit";
import { MODERN_VERSION } from "../support/process.ts";
import { sharedService } from "../support/service.ts";

const BIN = Deno.env.get("LVKE_TEST_CHECKERS");
const BOTH = ["tools-list", "resources-list", "prompts-list", "dns-rebinding-protection"];
const SCENARIOS = {
  "2025-11-25": ["server-initialize", "ping", ...BOTH],
  [MODERN_VERSION]: [
    ...BOTH,
    "caching",
    "http-header-validation",
    "sep-2164-resource-not-found",
    "server-sse-multiple-streams",
    "input-required-result-unsupported-methods",
    "server-stateless",
  ],
};
/** These call diagnostic tools that only the runner's own example server has. */
const NOT_OURS = [
  "server-rejects-undeclared-capability",
  "missing-capability-http-400",
  "http-server-no-independent-requests-on-stream",
  "server-no-log-without-loglevel",
];

Deno.test({
  name: "the conformance runner and Inspector find no fault",
  ignore: !BIN,
  async fn() {
    // The runner cannot send a token, so this listener takes every request for one principal's.
    const anyone = () => Promise.resolve({ name: "checker", role: "author" as const, workspaces: ["default"] });
    await using shared = await sharedService({ LVKE_MCP_ALLOWED_ORIGINS: "127.0.0.1,localhost" }, anyone);
    const [cwd, url] = [shared.local.path, `${shared.url}/mcp/all`];
    await Deno.writeTextFile(
      join(cwd, "baseline.yml"),
      `server:\n${NOT_OURS.map((check) => `  - server-stateless:sep-2575-${check}\n`).join("")}`,
    );
    const runs = [
      [
        "mcp-inspector",
        "--cli",
        url,
        "--transport",
        "http",
        "--method",
        "tools/list",
        "--strict",
        "--protocol-era",
        "modern",
      ],
      ...Object.entries(SCENARIOS).flatMap(([version, names]) =>
        names.map((name) => [
          ...["conformance", "server", "--url", url, "--scenario", name, "--spec-version", version],
          ...["--expected-failures", "baseline.yml"],
        ])
      ),
    ];
    const failures = await pLimit(2).map(runs, async ([program, ...args]) => {
      const env = { PATH: `${BIN}:${Deno.env.get("PATH")}`, HOME: cwd };
      const { success, stdout, stderr } = await new Deno.Command(join(BIN!, program), { args, cwd, env }).output();
      const output = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes)).join("");
      const checked = program === "conformance" ? /Passed: [1-9]/ : /acquisition_run_model[^]*ops_canary/;
      return success && checked.test(output) ? [] : [`${args.join(" ")}\n${output.slice(-1500)}`];
    });
    assert.deepEqual(failures.flat(), []);
  },
});
