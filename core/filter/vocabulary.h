#pragma once

#include "core/capture/capture_reader.h"
#include "core/filter/filter.h"

#include <QDeadlineTimer>

namespace Tusk {

/// The names that a capture holds, for completing and checking filters. Copies are cheap.
class Vocabulary
{
public:
    struct Completion
    {
        qsizetype position = 0; ///< Where the word being typed starts.
        QStringList choices;
    };

    /// Reads the blocks that may name something new, until the capture's end or the deadline. False if it has more to
    /// read.
    bool learn(CaptureReader &reader, QDeadlineTimer deadline);
    void learn(const Event &event);

    /// What may be typed at the end of `text`.
    Completion complete(const QString &text) const;
    /// The first table or column in the filter that the capture is not known to have.
    std::optional<FilterMistake> doubt(const Filter &filter) const;
    /// The columns of the one table that the filter keeps to; empty if it has no such table.
    QStringList columnsOfOnlyTable(const Filter &filter) const;

private:
    using TableName = std::pair<QString, QString>;

    void learn(const Relation &relation);
    std::optional<FilterMistake> doubt(const FilterNode &node) const;
    QList<TableName> tablesNamed(const QString &name) const;
    QStringList tableNames() const;
    /// Of the tables that the text names, or with none of all.
    QStringList columnNames(const QString &text = {}) const;

    QMap<TableName, QStringList> m_columns;
    QSet<QString> m_channels;
    QSet<QString> m_prefixes;
    qsizetype m_nextBlock = 0;
    quint64 m_seenNames = 0;
    quint64 m_lastSerial = 0;
};

} // namespace Tusk
