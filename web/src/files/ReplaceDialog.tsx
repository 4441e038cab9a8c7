import { Modal } from "../ui/Dialog";

interface Props {
  readonly names: readonly string[];
  readonly onChoose: (replace: boolean) => void;
  readonly onClose: () => void;
}

export default function ReplaceDialog({ names, onChoose, onClose }: Props) {
  return (
    <Modal title="Replace what is there?" onClose={onClose}>
      {(close) => {
        function choose(replace: boolean) {
          onChoose(replace);
          close();
        }
        return (
          <div className="form">
            <p>This folder already has {names.join(", ")}.</p>
            <footer>
              <button type="button" className="button" onClick={close}>
                Cancel
              </button>
              <button type="button" className="button" onClick={() => choose(false)}>
                Keep both
              </button>
              <button type="button" className="button destructive" onClick={() => choose(true)}>
                Replace
              </button>
            </footer>
          </div>
        );
      }}
    </Modal>
  );
}
