// Decodes source maps, to map offsets in a transformed script to source positions.

/**
 * An entry of the source map cache that Node writes with V8's coverage data. `sources` are URLs.
 */
export interface SourceMapCacheEntry {
  lineLengths?: number[];
  data: { sources?: string[]; mappings?: string } | null;
}

/** Maps an `offset` in the generated script to a source position. All numbers are zero-based. */
export interface SourceMapping {
  offset: number;
  url: string;
  line: number;
  column: number;
}

const BASE64_DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/**
 * Each digit has five value bits and a continuation bit. The lowest bit of a number is its sign.
 */
function decodeVlq(segment: string): number[] {
  const numbers: number[] = [];
  let [value, shift] = [0, 0];
  for (const character of segment) {
    const digit = BASE64_DIGITS.indexOf(character);
    value += (digit & 31) << shift;
    shift += 5;
    if (digit >= 32) continue;
    numbers.push(value & 1 ? -(value >>> 1) : value >>> 1);
    [value, shift] = [0, 0];
  }
  return numbers;
}

export function* decodeSourceMappings({
  data,
  lineLengths = [],
}: SourceMapCacheEntry): Generator<SourceMapping> {
  let [lineStart, source, line, column] = [0, 0, 0, 0];
  for (const [generatedLine, segments] of (data?.mappings ?? "").split(";").entries()) {
    let offset = lineStart;
    for (const segment of segments.split(",")) {
      const [offsetDelta = 0, sourceDelta, lineDelta = 0, columnDelta = 0] = decodeVlq(segment);
      offset += offsetDelta;
      if (sourceDelta === undefined) continue;
      [source, line, column] = [source + sourceDelta, line + lineDelta, column + columnDelta];
      yield { offset, url: data?.sources?.[source] ?? "", line, column };
    }
    lineStart += (lineLengths[generatedLine] ?? 0) + 1;
  }
}
