import { Braces, CalendarClock, Folder, History, ListTree, type LucideIcon } from "lucide-react";
import type { ComponentType } from "react";
import type { Right } from "../server/rights";
import { onDemand } from "../ui/onDemand";
import { Pending } from "../ui/Pending";

export interface PanelTab {
  readonly name: string;
  readonly icon: LucideIcon;
  readonly needs?: Right;
  /** It is drawn only while its tab is open, in a box that scrolls. */
  readonly Content: ComponentType;
}

export const PANEL_TABS: readonly PanelTab[] = [
  { name: "Outline", icon: ListTree, Content: onDemand(() => import("./Outline"), Pending) },
  {
    name: "Defined",
    icon: Braces,
    needs: "RUN",
    Content: onDemand(() => import("../defined/DefinedPanel"), Pending),
  },
  { name: "Files", icon: Folder, Content: onDemand(() => import("../files/FilesPanel"), Pending) },
  {
    name: "History",
    icon: History,
    Content: onDemand(() => import("../history/HistoryPanel"), Pending),
  },
  {
    name: "Schedule",
    icon: CalendarClock,
    Content: onDemand(() => import("../schedule/SchedulePanel"), Pending),
  },
];
