// Makes a mutant worker load the project's modules again for each run. Installed packages, and what
// was required at startup, stay in memory.
const { registerHooks } = /** @type {any} */ (require("node:module"));

/** @param {string} file */
const isProjectFile = (file) => !/[\\/]node_modules[\\/]/.test(file);

/** Returns a function after which the project's modules load again. */
exports.createModuleUnloader = () => {
  const startupFiles = new Set(Object.keys(require.cache));
  let generation = 0;
  registerHooks({
    /** Node never unloads an ES module. @param {string} specifier @param {any} context @param {any} next */
    resolve(specifier, context, next) {
      const resolved = next(specifier, context);
      const isReloaded =
        /^file:[^?#]*$/.test(resolved.url) &&
        isProjectFile(resolved.url) &&
        ![...context.conditions].includes("require");
      return isReloaded ? { ...resolved, url: `${resolved.url}?rgr=${generation}` } : resolved;
    },
  });
  return () => {
    generation++;
    for (const file of Object.keys(require.cache))
      if (isProjectFile(file) && !startupFiles.has(file)) delete require.cache[file];
  };
};
