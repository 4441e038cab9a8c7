package aloft.server.notes.model;

import java.util.Set;

/** The line magics that IPython's cells often start with, which are not prefixes. */
public final class LineMagics {
  /** The page's prefix.ts has them too. */
  public static final Set<String> NAMES =
      Set.of(
          """
          alias autoreload cat cd config debug env history load load_ext ls lsmagic matplotlib
          mkdir pdb pip precision prun pwd pylab reload_ext reset run set_env store time timeit who whos xmode\
          """
              .split("\\s"));

  private LineMagics() {}
}
