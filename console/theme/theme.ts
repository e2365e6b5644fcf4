import { readStored, writeStored } from "../session/storage.js";

export type Theme = "light" | "dark" | "system";

export function chooseTheme(theme: Theme): void {
  document.documentElement.dataset.theme = theme;
  writeStored("localStorage", "theme", theme);
}

export function restoreTheme(): void {
  document.documentElement.dataset.theme = readStored("localStorage", "theme") ?? "system";
}
