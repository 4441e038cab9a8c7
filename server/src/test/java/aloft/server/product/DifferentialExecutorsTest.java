package aloft.server.product;

class DifferentialExecutorsTest extends Differential {
  @Override
  String master() {
    return "local-cluster[1,2,1024]";
  }
}
