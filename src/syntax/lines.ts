// Line numbers in a text.

export function countNewlines(text: string): number {
  let count = 0;
  for (let offset = text.indexOf("\n"); offset >= 0; offset = text.indexOf("\n", offset + 1))
    count++;
  return count;
}

export const getLineNumber = (text: string, offset: number): number =>
  countNewlines(text.slice(0, offset)) + 1;
