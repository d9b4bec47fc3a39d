// Infers a file's test layer (unit, integration or e2e) from its path and leading imports.

import { IO_IMPORT, UI_TEST_LIBRARY } from "../../languages/libraries.ts";
import type { TestLayer } from "./results.ts";

const HEADER_LENGTH = 4096;
const USER_INTERFACE_PATH =
  /(^|\/)(pages|screens|views|components|ui|cli|bin|cmd)\/|(^|\/)(cli|__main__)\.\w+$|\.[jt]sx$/i;
const INTEGRATION_PATH =
  /(^|[/._-])(api|routes?|routers?|controllers?|handlers?|repositor(y|ies)|dao|db|database|migrations?|server|middlewares?)[/._-]|(Controller|Repository|Dao|Client)\.\w+$/;

export function inferSourceLayer(path: string, text: string): TestLayer {
  if (USER_INTERFACE_PATH.test(path)) return "e2e";
  return INTEGRATION_PATH.test(path) || IO_IMPORT.test(text.slice(0, HEADER_LENGTH))
    ? "integration"
    : "unit";
}

export function inferTestLayer(path: string, text: string): TestLayer {
  if (/e2e|end.to.end|acceptance/i.test(path) || UI_TEST_LIBRARY.test(text.slice(0, HEADER_LENGTH)))
    return "e2e";
  return /integration/i.test(path) || IO_IMPORT.test(text.slice(0, HEADER_LENGTH))
    ? "integration"
    : "unit";
}
