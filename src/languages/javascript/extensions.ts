// The file extensions of JavaScript and TypeScript.

export const EXTENSIONS = ["js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx"];

export const DECLARATION_FILE = /\.d\.[cm]?ts$/;
