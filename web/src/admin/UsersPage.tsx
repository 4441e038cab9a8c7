import { KeyRound, Trash2, TriangleAlert } from "lucide-react";
import { useEffect, useState } from "react";
import { ADMIN } from "../server/login";
import { useConnection } from "../server/useConnection";
import { addUser, listUsers, removeUser, setPassword } from "../server/users";
import { Dialog } from "../ui/Dialog";
import { Field, NewPasswordField } from "../ui/Field";
import { IconButton } from "../ui/IconButton";
import { showError } from "../ui/Toasts";
import { AdminPage, Listing, Section } from "./AdminPage";

type Question =
  { readonly kind: "add" } | { readonly kind: "password" | "remove"; readonly user: string };

export default function UsersPage() {
  const { offline } = useConnection();
  const [users, setUsers] = useState<readonly string[]>([]);
  const [question, ask] = useState<Question | null>(null);
  useEffect(() => {
    if (!offline && question === null) listUsers().then(setUsers, showError);
  }, [offline, question]);

  return (
    <AdminPage title="Users" offline={offline}>
      <Section title="Accounts" add={{ label: "Add user", onClick: () => ask({ kind: "add" }) }}>
        <p className="caution">
          <TriangleAlert className="warning" />
          Whoever has an account can run code as the server's OS user, and so can read every note,
          every secret and the admin's token. Add only people whom you trust with that.
        </p>
        <Listing headings={["User", "Signs in with"]}>
          {users.map((user) => (
            <tr key={user}>
              <th scope="row">{user}</th>
              <td className="muted">{user === ADMIN ? "The server's token" : "A password"}</td>
              <td>
                {user !== ADMIN && (
                  <>
                    <IconButton
                      icon={KeyRound}
                      label={`Set the password of ${user}`}
                      onClick={() => ask({ kind: "password", user })}
                    />
                    <IconButton
                      icon={Trash2}
                      label={`Remove ${user}`}
                      onClick={() => ask({ kind: "remove", user })}
                    />
                  </>
                )}
              </td>
            </tr>
          ))}
        </Listing>
      </Section>
      {question && <UserDialog question={question} onClose={() => ask(null)} />}
    </AdminPage>
  );
}

function UserDialog({ question, onClose }: { question: Question; onClose: () => void }) {
  switch (question.kind) {
    case "add":
      return (
        <Dialog
          title="Add a user"
          action="Add"
          onSubmit={(field) => addUser(field("user").trim(), field("password"))}
          onClose={onClose}
        >
          <Field
            label="User name"
            hint="Lower-case letters, digits, dots, - and _."
            name="user"
            required
          />
          <NewPasswordField label="Password" />
        </Dialog>
      );
    case "password":
      return (
        <Dialog
          title={`Set the password of ${question.user}`}
          action="Set password"
          onSubmit={(field) => setPassword(question.user, field("password"))}
          onClose={onClose}
        >
          <NewPasswordField label="New password" />
          <p>This logs them out everywhere.</p>
        </Dialog>
      );
    case "remove":
      return (
        <Dialog
          title={`Remove ${question.user}?`}
          action="Remove"
          danger
          onSubmit={() => removeUser(question.user)}
          onClose={onClose}
        >
          <p>
            They are logged out, and lose their rights and their own variables. Their notes stay,
            and you can still open them.
          </p>
        </Dialog>
      );
  }
}
