// Opens a real session for a project, for tests that call the gate's functions directly.

import { loadRepositoryState } from "../../src/git/repository-state.ts";
import { createSession } from "../../src/session/session.ts";
import { StoreDirectory } from "../../src/store/directory.ts";
import { LocalState } from "../../src/store/local-state.ts";

/** Always passes `base`, so that the variables of an enclosing CI job cannot select it. */
export async function openSession(
  project,
  { purpose = "cycle", base = "main", cwd = ".", ...options } = {},
) {
  const loadState = () => loadRepositoryState(project.path(cwd), base);
  const [state, store] = [await loadState(), new StoreDirectory(project.root)];
  return createSession(
    { repositoryState: state, loadRepositoryState: loadState, progress: () => {}, ...options },
    state,
    purpose,
    store,
    new LocalState(store),
  );
}

/** Returns the result of `action`, or the code and details of the `RgrError` that it throws. */
export async function catchRgrError(action) {
  try {
    return await action();
  } catch (error) {
    if (!error.details) throw error;
    return { errorCode: error.code, ...error.details };
  }
}
