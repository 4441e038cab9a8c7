package aloft.server.setting;

/** What different notes, and different users, have in common when they use a setting. */
public record Sharing(BindingMode perNote, BindingMode perUser) {
  public static final Sharing GLOBAL = new Sharing(BindingMode.SHARED, BindingMode.SHARED);

  public enum BindingMode {
    /** One set of variables. */
    SHARED,
    /** Variables of their own, in one worker. */
    SCOPED,
    /** A worker of their own. */
    ISOLATED
  }

  boolean isolates() {
    return perNote == BindingMode.ISOLATED || perUser == BindingMode.ISOLATED;
  }
}
