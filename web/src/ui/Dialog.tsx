import { useId, useLayoutEffect, useRef } from "react";
import { Form, type FormProps } from "./Form";

interface Props extends Omit<FormProps, "onCancel"> {
  readonly title: string;
  readonly onClose: () => void;
}

/** A modal form, which closes once what it submits has succeeded. */
export function Dialog({ title, onClose, onSubmit, ...form }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const close = () => dialog.current?.close();
  return (
    <dialog ref={dialog} className="dialog popup" aria-labelledby={titleId} onClose={onClose}>
      <h2 id={titleId}>{title}</h2>
      <Form {...form} onCancel={close} onSubmit={(field) => onSubmit(field).then(close)} />
    </dialog>
  );
}
