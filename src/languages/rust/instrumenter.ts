// Writes probes and mutant switches in Rust.

import type { Instrumenter, SwitchRegion } from "../../syntax/instrumenter.ts";
import type { MutationCollector } from "../../syntax/mutation/collector.ts";
import { extendToScopeEnd, listStatements } from "../../syntax/mutation/switch-regions.ts";

const ITEM = /^(?:pub|fn|use|type|const|static|struct|enum|impl|trait|mod|extern|macro_rules)$/;

function findSwitchRegions(collector: MutationCollector): SwitchRegion[] {
  const { tokens } = collector;
  return listStatements(collector).flatMap((statement): SwitchRegion[] => {
    let first = statement.from;
    while (tokens.getText(first) === "#") first = tokens.getNext(first + 1);
    const word = tokens.getText(first);
    if (ITEM.test(word) || tokens.getText(first + 1) === "fn") return [];
    // Which of several conditionally compiled blocks is the last expression is not known.
    const extendsToEnd = word === "let" || first > statement.from;
    return [
      {
        ...(extendsToEnd ? extendToScopeEnd(collector, statement) : statement),
        formatSwitch: (call) => [`if ${call} {`, "\n} else {", "\n}"],
      },
    ];
  });
}

export const rustInstrumenter: Instrumenter = {
  formatProbe: (call) => `${call}; `,
  findSwitchRegions,
  getQualifier(tokens, index) {
    let qualifier = "";
    for (let open = tokens.getParent(index); open >= 0; open = tokens.getParent(open))
      if (tokens.getText(open - 2) === "mod") qualifier += "super::";
    return qualifier;
  },
  // `extern crate` also works in a `no_std` crate.
  addRuntime: (text, { name, log, selector, highestId }) => `${text}
#[allow(dead_code, non_snake_case, unused_extern_crates, unused_qualifications)]
fn ${name}(first: usize, last: usize) -> bool {
    extern crate std as rgr;
    const UNSEEN: rgr::sync::atomic::AtomicUsize = rgr::sync::atomic::AtomicUsize::new(0);
    static ACTIVE_PLUS_ONE: [rgr::sync::atomic::AtomicUsize; ${highestId + 1}] = [UNSEEN; ${highestId + 1}];
    let mut stored = ACTIVE_PLUS_ONE[first].load(rgr::sync::atomic::Ordering::Relaxed);
    if stored == 0 {
        let mut log = rgr::fs::OpenOptions::new().append(true).open(${log}).unwrap();
        rgr::io::Write::write_all(&mut log, rgr::format!("{} \\n", first).as_bytes()).unwrap();
        stored = rgr::fs::read_to_string(${selector}).unwrap().parse::<usize>().unwrap_or(0) + 1;
        ACTIVE_PLUS_ONE[first].store(stored, rgr::sync::atomic::Ordering::Relaxed);
    }
    first < stored && stored <= last + 1
}
`,
};
