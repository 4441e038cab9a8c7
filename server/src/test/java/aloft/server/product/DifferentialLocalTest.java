package aloft.server.product;

class DifferentialLocalTest extends Differential {
  @Override
  String master() {
    return "local[2]";
  }
}
