export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function duration(milliseconds: number): string {
  const elapsed = Math.max(0, milliseconds);
  const seconds = Math.floor(elapsed / 1000);
  const minutes = Math.floor(seconds / 60);
  if (seconds < 1) return `${elapsed} ms`;
  if (minutes < 1) return `${(Math.floor(elapsed / 100) / 10).toFixed(1)} s`;
  if (minutes < 60) return `${minutes} min ${seconds % 60} s`;
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function moment(milliseconds: number): string {
  return MOMENT.format(milliseconds);
}

export function bytes(count: number): string {
  if (count < 1024) return `${count} B`;
  if (count < 2 ** 20) return `${Math.round(count / 1024)} KiB`;
  const mebibytes = Math.round(count / 2 ** 20);
  return mebibytes < 1024 ? `${mebibytes} MiB` : `${(mebibytes / 1024).toFixed(1)} GiB`;
}

/** Like a duration, for a clock that ticks in seconds. */
export function age(milliseconds: number): string {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  return seconds < 60 ? `${seconds} s` : duration(milliseconds);
}

/** Removes case and accents, so that a search for "creme" finds "Crème". */
export function folded(text: string): string {
  return text
    .normalize("NFKD")
    .toUpperCase()
    .replace(/[\u0300-\u036f]/g, "")
    .replaceAll("Σ", "σ")
    .toLowerCase();
}
