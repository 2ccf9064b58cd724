// Tiled's own library as a peer: see peers.h. It reads TMX, and decodes images as it goes.
#include <libtiled/map.h>
#include <libtiled/mapreader.h>

#include <QElapsedTimer>
#include <QGuiApplication>

#include <cstdio>

int main(int argc, char **argv) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QGuiApplication application(argc, argv);
    QElapsedTimer timer;
    timer.start();
    const auto map = argc == 2 ? Tiled::MapReader().readMap(QString::fromUtf8(argv[1])) : nullptr;
    std::printf("%.9f\n", static_cast<double>(timer.nsecsElapsed()) / 1e9);
    return map ? 0 : 1;
}
