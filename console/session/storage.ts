export const IS_FRAMED = window.self !== window.top;

type Area = "sessionStorage" | "localStorage";

/** Two servers may share an origin, under different paths. */
export function storageKey(name: string): string {
  return `waybill ${location.pathname} ${name}`;
}

// A browser may refuse storage to a frame. The console then remembers nothing, and still works.
export function readStored(area: Area, name: string): string | null {
  try {
    return window[area].getItem(storageKey(name));
  } catch {
    return null;
  }
}

export function writeStored(area: Area, name: string, value: string | null): void {
  try {
    if (value === null) window[area].removeItem(storageKey(name));
    else window[area].setItem(storageKey(name), value);
  } catch {}
}
