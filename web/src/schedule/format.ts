import cronstrue from "cronstrue";

/** Describes a cron expression in English, or returns "" for the few that cannot be described. */
export function describeCron(cron: string): string {
  try {
    const words = cronstrue.toString(cron, {
      dayOfWeekStartIndexZero: false,
      use24HourTimeFormat: true,
    });
    return /^At [\d:]+$/.test(words) ? `Every day at ${words.slice(3)}` : words;
  } catch {
    return "";
  }
}

/** Always names its zone, which is the browser's if it is given none or an unknown one. */
export function firingTime(time: number, zone?: string): string {
  const format: Intl.DateTimeFormatOptions = {
    weekday: "short",
    year: new Date(time).getFullYear() === new Date().getFullYear() ? undefined : "numeric",
    month: "short",
    day: "numeric",
    hour: "2-digit",
    minute: "2-digit",
    second: Math.floor(time / 1000) % 60 === 0 ? undefined : "2-digit",
    hourCycle: "h23",
    timeZoneName: "short",
  };
  try {
    return new Date(time).toLocaleString(undefined, { ...format, timeZone: zone || undefined });
  } catch {
    return new Date(time).toLocaleString(undefined, format);
  }
}

/** A parameter's value as it is shown and edited. Only the API can give one that is not text. */
export function paramText(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}
