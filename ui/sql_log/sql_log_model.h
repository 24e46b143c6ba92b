#pragma once

#include "protocol/client/statement_log.h"

#include <QAbstractTableModel>

#include <deque>

namespace Tusk {

/// The latest statements of all connections, with passwords masked.
class SqlLogModel : public QAbstractTableModel
{
    Q_OBJECT

public:
    enum Column { Time, Duration, Rows, Source, Sql, Failure, ColumnCount };
    static constexpr int Capacity = 5000;

    explicit SqlLogModel(QObject *parent = nullptr);

    const LoggedStatement &at(int row) const { return m_entries[row]; }
    void clear();

    int rowCount(const QModelIndex &parent = {}) const override;
    int columnCount(const QModelIndex &parent = {}) const override;
    QVariant data(const QModelIndex &index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    void hear(const LoggedStatement &entry);
    void takeHeard();

    std::deque<LoggedStatement> m_entries;
    std::mutex m_mutex;
    std::map<quint64, LoggedStatement> m_heard; ///< By id, so that an answer replaces its question.
    StatementObserver m_observer;
};

} // namespace Tusk
