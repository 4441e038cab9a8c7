import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

interface Props {
  readonly icon: LucideIcon;
  readonly title: string;
  readonly children?: ReactNode;
}

/** Stands where content would be, and says why there is none. */
export function Notice({ icon: Icon, title, children }: Props) {
  return (
    <div className="notice">
      <Icon />
      <strong>{title}</strong>
      {children}
    </div>
  );
}
