import { create } from "zustand";

export type Theme = "light" | "dark";

const STORAGE_KEY = "aloft.theme";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

function systemTheme(): Theme {
  return systemIsDark.matches ? "dark" : "light";
}

function currentTheme(): Theme {
  const chosen = localStorage.getItem(STORAGE_KEY);
  return chosen === "light" || chosen === "dark" ? chosen : systemTheme();
}

export const useTheme = create<Theme>(currentTheme);

function applyTheme(): void {
  document.documentElement.dataset.theme = currentTheme();
  useTheme.setState(currentTheme(), true);
}

/** Choosing the theme that the system has goes back to following the system. */
export function chooseTheme(theme: Theme): void {
  if (theme === systemTheme()) localStorage.removeItem(STORAGE_KEY);
  else localStorage.setItem(STORAGE_KEY, theme);
  applyTheme();
}

systemIsDark.addEventListener("change", applyTheme);
applyTheme();
