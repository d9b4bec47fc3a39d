import { expect } from "bun:test";
import path from "node:path";
import { RGR_ARGV, scenario } from "../support/project.ts";
import {
  createShopProject,
  createShopTestFile,
  SHIPPING,
  SHIPPING_TESTS,
  SHOP,
  SHOP_TEST,
  TOTAL_TEST,
} from "./shop-fixture.ts";

const createOptionsWithoutBrowser = (project) => {
  for (const name of ["git", "node"]) project.symlink(`../bin/${name}`, Bun.which(name));
  return { env: { PATH: path.join(project.sandboxRoot, "bin") } };
};

scenario(
  "saves each brief, and compare matches a gap by symbol name after its line changes",
  async (sandbox) => {
    const project = await createShopProject(sandbox);
    const options = createOptionsWithoutBrowser(project);
    await project.expectCannotJudge("gaps compare", "unknown-run");
    const first = await project.expectPass("gaps brief", options);
    expect(first).toMatchObject({ run: "001", notes: [{ code: "no-pdf" }] });
    const brief = project.read(".rgr/gaps/001/brief.md");
    expect(brief).toMatch(
      /`node --test`.*node:test.*### 1\. `shipping`.*Nearest test: `test.shop.test.js`.*### 2\. `total`/s,
    );

    project.prepend(SHOP, "export function tax(sum) {\n  return sum / 5;\n}\n");
    project.write(createShopTestFile(TOTAL_TEST, ...SHIPPING_TESTS));
    await project.expectPass("gaps brief", options);
    expect(project.read(".rgr/gaps/001/brief.md")).toBe(brief);
    const { closed, opened, severities } = await project.expectPass("gaps compare");
    expect([closed, opened].map((gaps) => gaps.map(({ symbol }) => symbol))).toEqual([
      ["shipping"],
      ["tax"],
    ]);
    expect(severities.map(({ before, after }) => after - before)).toEqual([-1, 0, 1, 0]);
    expect((await project.expectPass("gaps compare")).changed).toEqual([]);
    expect((await project.expectPass("gaps compare 2 1")).closed).toMatchObject([
      { symbol: "tax" },
    ]);
    await project.expectCannotJudge("gaps compare 1 9", "unknown-run");
    expect(await project.git("status --porcelain")).toBe(`?? ${SHOP}\n?? ${SHOP_TEST}`);
  },
);

scenario(
  "brief enforces the policy's limits, and compare reports a changed severity",
  async (sandbox) => {
    const project = await createShopProject(sandbox, { ".rgr/config.json": { maxCritical: 0 } });
    const options = createOptionsWithoutBrowser(project);
    await project.expectRefusal("gaps brief", `too-many-gaps ${SHOP}`, options);
    project.write(createShopTestFile(TOTAL_TEST, SHIPPING_TESTS[2]));
    await project.expectPass("gaps brief", options);
    expect((await project.runText("gaps compare")).stdout).toMatch(
      /Changed severity.*\n.*shipping +critical → low/,
    );
  },
);

scenario(
  "escapes paths and source in the HTML page, and prints it to PDF",
  async (sandbox) => {
    const project = await createShopProject(sandbox);
    project.write({
      "src/<img src=x>`.js": SHIPPING.replace(
        '"if");',
        '"</div><script>document.title = 1</script>");',
      ),
    });
    const offline = ["unshare", process.getuid() === 0 ? "--net" : "-rn"];
    expect((await project.run([...offline, ...RGR_ARGV, "gaps", "brief"])).stdout).toContain(
      ".rgr/gaps/001/gaps.pdf",
    );
    expect(project.read(".rgr/gaps/001/gaps.pdf")).toStartWith("%PDF");
    const browser = [
      "chromium",
      "--headless",
      "--no-sandbox",
      `--user-data-dir=${sandbox.tempDirectory}/profile`,
      "--dump-dom",
    ];
    const { stdout: dom } = await project.run([
      ...offline,
      ...browser,
      `file://${project.path(".rgr/gaps/001/gaps.html")}`,
    ]);
    expect(dom).toContain("src/&lt;img src=x&gt;`.js:2");
    expect(dom).toContain("&lt;/div&gt;&lt;script&gt;document.title");
    expect(dom).not.toMatch(/<(img|script|link)/);
    expect(Bun.markdown.html(project.read(".rgr/gaps/001/brief.md"))).not.toContain("<img");
  },
  { skip: !Bun.which("chromium") },
);
