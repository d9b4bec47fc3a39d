import { expect } from "bun:test";
import fs from "node:fs";
import { createChecklistBacklog } from "../../src/loop/backlog/checklist.ts";
import { scenario } from "../support/project.ts";

const CLEAN =
  "# Work\n\n## P1\n- [ ] Half fare\n  Under twelve.\n- [x] Zones\n\n## Later\n1. [ ] Café vouchers\n";
const TASKS = [
  { id: "1", title: "Half fare", details: "  Under twelve.\n", priority: 1 },
  { id: "3", title: "Café vouchers", details: "", priority: 2.5 },
];

function writeChecklist(sandbox, content) {
  const file = sandbox.createDirectory().path("TODO.md");
  fs.writeFileSync(file, content);
  return file;
}

for (const [name, text] of Object.entries({
  "CRLF and a byte order mark": `\uFEFF${CLEAN.replaceAll("\n", "\r\n")}`,
  "carriage returns alone": CLEAN.replaceAll("\n", "\r"),
  "no last line break": CLEAN.trimEnd(),
  "blank lines and spaces at the end": `${CLEAN.replaceAll("\n", "  \n")}\n \n`,
  "no-break spaces in its boxes": CLEAN.replaceAll("[ ]", "[\u00a0]"),
  "an item in a comment": CLEAN.replace("## Later", "<!--\n- [ ] Dropped\n-->\n## Later"),
  "a fence within a fence": `~~~\n\`\`\`\n- [ ] Sample\n~~~\n${CLEAN}`,
})) {
  scenario(
    `a checklist with ${name} has the same tasks, and marking a task changes only its checkbox`,
    async (sandbox) => {
      const file = writeChecklist(sandbox, text);
      const backlog = createChecklistBacklog(file, sandbox.sandboxRoot);
      const tasks = await backlog.listTasks();
      expect(tasks).toMatchObject(TASKS);
      await backlog.setTaskState(tasks[1], "done", "");
      expect(fs.readFileSync(file, "utf8")).toBe(text.replace(/\[.\] Café/, "[x] Café"));
    },
  );
}

scenario(
  "a checklist that is not UTF-8 is rejected, since rewriting it would corrupt characters",
  (sandbox) => {
    expect(() =>
      createChecklistBacklog(
        writeChecklist(sandbox, Buffer.from(CLEAN, "latin1")),
        sandbox.sandboxRoot,
      ),
    ).toThrow(expect.objectContaining({ code: "unreadable-file" }));
  },
);

scenario("reads an item with a long run of spaces", async (sandbox) => {
  const title = `a${" ".repeat(500_000)}b`;
  expect(
    await createChecklistBacklog(
      writeChecklist(sandbox, `- [ ] ${title}\n`),
      sandbox.sandboxRoot,
    ).listTasks(),
  ).toMatchObject([{ title }]);
});
