#pragma once

#include "core/capture/event_detail.h"
#include "core/capture/selection.h"

namespace Tusk {

/// A change to one row; or a truncate of its table, or a gap, in which it may have changed.
struct RowChange
{
    qint64 number = 0;
    EventKind kind = EventKind::Raw;
    Capture::Fate fate = Capture::Fate::Stands;
    quint32 xid = 0;
    Lsn lsn;
    Timestamp time;
    bool listsAllColumns = false;
    QList<EventDetail::ColumnValues> columns;
    QString gapReason;
};

/// Finds the changes to the row that one event changed, following it when its key changes.
class RowTrail
{
public:
    enum class Direction { Back, Forward };
    /// Returns whether to go on. `isSameRow` is false for another row that gave up or took over the key.
    using Visitor = std::function<bool(RowChange, bool isSameRow)>;

    /// Refuses an event that is no row change, or whose row cannot be told from others.
    static Result<RowTrail> at(const CapturePtr &capture, qint64 event);

    const RowChange &start() const { return m_start; }
    /// "public.parcel id=42".
    const QString &title() const { return m_title; }
    /// Visits the changes from the nearest to the farthest.
    Status walk(Direction direction, const Visitor &visitor, const Context &context, const Progress &progress = {});

private:
    using Key = std::vector<std::optional<std::string>>; ///< Empty for none.

    struct Found
    {
        RowChange change;
        Key oldKey;
        Key newKey;
    };

    explicit RowTrail(const CapturePtr &capture) : m_reader(capture) {}
    void chooseKey(const Event &event);
    bool bind(const Relation &relation);
    Key keyOf(const Event &event, Cell (*cellOf)(const Event &, size_t)) const;
    bool touches(const Event &event, const Key &key);
    bool mayTouch(const Capture::Block &block, const Key &key);
    Found describe(qint64 number, const Record &record, const Event &event) const;

    CaptureReader m_reader;
    std::string m_schema;
    std::string m_table;
    std::vector<std::string> m_keyNames;
    RowChange m_start;
    QString m_title;
    Key m_oldKey;
    Key m_newKey;

    quint64 m_boundSerial = 0;
    std::vector<size_t> m_keyColumns; ///< In the relation seen last; empty if it is another table's.
};

} // namespace Tusk
