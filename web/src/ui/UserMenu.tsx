import { Bell, Braces, CircleUser, Cpu, KeyRound, LockKeyhole, LogOut, Users } from "lucide-react";
import { useState } from "react";
import { useServer } from "../server/connection";
import { changePassword, logOut } from "../server/login";
import { Dialog } from "./Dialog";
import { Field, NewPasswordField } from "./Field";
import { Menu, MenuItem, MenuLabel, MenuSeparator } from "./Menu";
import { onDemand } from "./onDemand";
import { ALERTS_ADDRESS, INTERPRETERS_ADDRESS, USERS_ADDRESS } from "./route";
import { showError, toast } from "./Toasts";

const TokensDialog = onDemand(() => import("../account/TokensDialog"));
const CredentialsDialog = onDemand(() => import("./CredentialsDialog"));

export function UserMenu() {
  const user = useServer((server) => server.user);
  const admin = useServer((server) => server.admin);
  const local = useServer((server) => server.local);
  const [dialog, setDialog] = useState<"password" | "tokens" | "credentials">();
  const onClose = () => setDialog(undefined);
  return (
    <>
      <Menu label="Account" icon={CircleUser}>
        {user && (
          <>
            <MenuLabel>
              Signed in as <strong>{user}</strong>
            </MenuLabel>
            <MenuSeparator />
            {admin && <AdminItems />}
            {local && (
              <MenuItem
                icon={KeyRound}
                label="Change password"
                onSelect={() => setDialog("password")}
              />
            )}
            <MenuItem icon={Braces} label="API tokens" onSelect={() => setDialog("tokens")} />
            <MenuItem
              icon={LockKeyhole}
              label="Credentials"
              onSelect={() => setDialog("credentials")}
            />
          </>
        )}
        <MenuItem icon={LogOut} label="Log out" onSelect={() => logOut().catch(showError)} />
      </Menu>
      {dialog === "password" && <PasswordDialog onClose={onClose} />}
      {dialog === "tokens" && <TokensDialog onClose={onClose} />}
      {dialog === "credentials" && <CredentialsDialog onClose={onClose} />}
    </>
  );
}

function AdminItems() {
  return (
    <>
      <MenuItem
        icon={Cpu}
        label="Interpreters"
        onSelect={() => location.assign(INTERPRETERS_ADDRESS)}
      />
      <MenuItem icon={Users} label="Users" onSelect={() => location.assign(USERS_ADDRESS)} />
      <MenuItem icon={Bell} label="Alerts" onSelect={() => location.assign(ALERTS_ADDRESS)} />
      <MenuSeparator />
    </>
  );
}

function PasswordDialog({ onClose }: { onClose: () => void }) {
  async function change(field: (name: string) => string) {
    if (field("password") !== field("again")) throw new Error("The new passwords differ.");
    await changePassword(field("current"), field("password"));
    toast({ text: "Your password is changed, and your other logins have ended." });
  }
  return (
    <Dialog title="Change password" action="Change" onSubmit={change} onClose={onClose}>
      <Field
        label="Current password"
        name="current"
        type="password"
        autoComplete="current-password"
        required
      />
      <NewPasswordField label="New password" />
      <Field label="Repeat it" name="again" type="password" autoComplete="new-password" required />
    </Dialog>
  );
}
