// `npm install -g <git URL>` prepares a temp clone with a second npm, which inherits -g and links
// that clone into place. The first npm then unpacks through the link and deletes the clone.
// Replacing the link with a directory fixes the install.
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

const {
  _PACOTE_NO_PREPARE_: preparingGitClone,
  npm_config_global_prefix: prefix,
  npm_package_name: name,
} = process.env;

if (preparingGitClone && prefix && name) {
  const root = fs.realpathSync(fileURLToPath(new URL("..", import.meta.url)));
  const installed = path.join(
    prefix,
    process.platform === "win32" ? "" : "lib",
    "node_modules",
    name,
  );
  if (
    fs.existsSync(installed) &&
    fs.lstatSync(installed).isSymbolicLink() &&
    fs.realpathSync(installed) === root
  ) {
    fs.unlinkSync(installed);
    fs.mkdirSync(installed);
  }
}
