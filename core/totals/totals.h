#pragma once

#include "core/capture/block_summary.h"

namespace Tusk {

/// A capture's totals, as tables that the window and the command line both show.
struct Totals
{
    struct Figure
    {
        QString text;
        std::optional<double> amount; ///< For sorting and for scripts; none for text.
        Timestamp time;               ///< If the text is one.
    };

    struct Line
    {
        QList<Figure> figures;
        QString filter; ///< It lists the events that the line is about.
    };

    struct Section
    {
        QString name; ///< For scripts.
        QString title;
        QString note; ///< What the figures mean, or why there are none.
        QStringList columns;
        QList<Line> lines;
    };

    struct Bucket
    {
        Timestamp start;
        qint64 changes = 0;
    };

    qint64 events = 0;
    qint64 changes = 0;
    qint64 bytes = 0;
    Range<Timestamp> time;
    QList<Section> sections;
    qint64 bucketMicros = 0;
    QList<Bucket> throughput; ///< In order; a bucket with no changes is left out.
};

/// One sentence: how many events, how large, over how long.
QString describeTotals(const Totals &totals);

/// Figures of each kind.
Totals::Figure countFigure(qint64 count);
Totals::Figure bytesFigure(qint64 bytes);

} // namespace Tusk
