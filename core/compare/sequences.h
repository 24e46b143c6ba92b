#pragma once

#include "core/schema/publishing.h"

namespace Tusk {

/// A subscriber's sequence whose next value its replicated column has already reached.
struct LaggingSequence
{
    QString name; ///< "public.parcel_id_seq".
    QString table;
    QString column;
    QString nextValue;
    QString columnEnd; ///< The column's highest value; its lowest, if the sequence descends.
    QString repair;    ///< SQL for the subscriber.
};

struct SequenceCheck
{
    QList<LaggingSequence> lagging;
    qint64 unchecked = 0;
    QString reason; ///< Why those were not checked.
};

/// Checks the sequences that feed sent columns, as far as the context's time allows.
SequenceCheck checkSequences(Connection &subscriber, const Schema &schema, const QMap<QString, SentTable> &sent,
                             const Context &context);

} // namespace Tusk
