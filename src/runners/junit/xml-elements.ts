// Streams the elements of an XML report, and throws if it is not well formed.

import { readChunks } from "../../system/files.ts";
import { MalformedReportError } from "../line-coverage.ts";
import { parseXml } from "./xml-parser.ts";

export interface XmlElement {
  /** "#text" for a text node. */
  name: string;
  parent: string | undefined;
  attributes: Record<string, string>;
  text?: string;
}

export function* readXmlElements(file: string): Generator<XmlElement> {
  const openElements: string[] = [];
  for (const event of parseXml(readChunks(file))) {
    if (event.type === "text")
      yield { name: "#text", parent: openElements.at(-1), attributes: {}, text: event.text.trim() };
    else if (event.type === "open") {
      yield { name: event.name, parent: openElements.at(-1), attributes: event.attributes };
      openElements.push(event.name);
    } else if (openElements.pop() !== event.name)
      throw new MalformedReportError(`closing tag </${event.name}> has no matching opening tag`);
  }
  if (openElements.length > 0)
    throw new MalformedReportError(
      `the file ends before the closing tag </${openElements.at(-1)}>`,
    );
}
