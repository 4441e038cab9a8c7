package aloft.repl.task;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** The content of the slot for an object's field, with what a task has to know besides. */
public final class FieldContent implements Serializable {
  private static final long serialVersionUID = 1L;

  final @Nullable Object content;
  final int pendingBody;
  final @Nullable ObjectField copy;

  /**
   * @param pendingBody the slot of the body that has yet to assign the field, or {@link Slot#NONE}
   * @param copy the field, if the task has to keep a copy of its value there
   */
  public FieldContent(@Nullable Object content, int pendingBody, @Nullable ObjectField copy) {
    this.content = content;
    this.pendingBody = pendingBody;
    this.copy = copy;
  }
}
