// A game lives in the address's fragment: {v: 1, mode, board, guesses} as base64url JSON. Shared links must
// keep opening, so add to this format and never change it.

export const compact = (value) => JSON.stringify(value, (_, part) => part ?? undefined);

export function encode({ mode, board, guesses }) {
  const bytes = new TextEncoder().encode(compact({ v: 1, mode, board, guesses }));
  return "#" + btoa(String.fromCharCode(...bytes)).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export function decode(fragment) {
  try {
    const binary = atob(fragment.slice(1).replaceAll("-", "+").replaceAll("_", "/"));
    const bytes = Uint8Array.from(binary, (character) => character.charCodeAt(0));
    const { mode, board, guesses = [] } = JSON.parse(new TextDecoder().decode(bytes));
    return { mode: mode === "game" ? "game" : "assist", board: { ...board }, guesses: [...guesses] };
  } catch {
    throw new Error("This link is damaged; it may have been cut short.");
  }
}
