import * as Dropdown from "@radix-ui/react-dropdown-menu";
import { Ellipsis, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "./IconButton";

interface Props {
  readonly label: string;
  readonly icon?: LucideIcon;
  readonly children: ReactNode;
}

export function Menu({ label, icon = Ellipsis, children }: Props) {
  // An item may have sent the focus elsewhere, such as to a new paragraph, and there it stays.
  const keepMovedFocus = (event: Event) => {
    if (document.activeElement !== document.body) event.preventDefault();
  };
  return (
    <Dropdown.Root modal={false}>
      <Dropdown.Trigger asChild>
        <IconButton icon={icon} label={label} />
      </Dropdown.Trigger>
      <Dropdown.Portal>
        <Dropdown.Content
          className="menu popup"
          align="end"
          sideOffset={4}
          collisionPadding={8}
          onCloseAutoFocus={keepMovedFocus}
        >
          {children}
        </Dropdown.Content>
      </Dropdown.Portal>
    </Dropdown.Root>
  );
}

interface ItemProps {
  readonly icon: LucideIcon;
  readonly label: string;
  readonly onSelect: () => void;
  readonly disabled?: boolean;
  readonly danger?: boolean;
}

export function MenuItem({ icon: Icon, label, danger, ...item }: ItemProps) {
  return (
    <Dropdown.Item className={danger ? "menu-item danger" : "menu-item"} {...item}>
      <Icon />
      {label}
    </Dropdown.Item>
  );
}

export function MenuLabel({ children }: { children: ReactNode }) {
  return <Dropdown.Label className="menu-label">{children}</Dropdown.Label>;
}

export function MenuSeparator() {
  return <Dropdown.Separator className="menu-separator" />;
}

interface ChoiceProps {
  readonly label: string;
  readonly value: number;
  readonly choices: readonly number[];
  readonly onChange: (value: number) => void;
}

export function MenuChoice({ label, value, choices, onChange }: ChoiceProps) {
  return (
    <>
      <MenuLabel>{label}</MenuLabel>
      <Dropdown.RadioGroup
        className="menu-choices"
        aria-label={label}
        value={String(value)}
        onValueChange={(chosen) => onChange(Number(chosen))}
      >
        {choices.map((choice) => (
          <Dropdown.RadioItem key={choice} className="menu-item" value={String(choice)}>
            {choice}
          </Dropdown.RadioItem>
        ))}
      </Dropdown.RadioGroup>
    </>
  );
}
