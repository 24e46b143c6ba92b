#include "ui/sql_log/sql_log_model.h"

#include "core/settings/preferences.h"
#include "core/sql/log_entry.h"
#include "core/text/units.h"
#include "ui/theme/theme.h"

#include <QTimer>

namespace Tusk {
namespace {

QString logCellText(const LoggedStatement &entry, int column)
{
    switch (column) {
    case SqlLogModel::Time: return Preferences::current().display(entry.time).toString("HH:mm:ss.zzz");
    case SqlLogModel::Duration: return entry.seconds ? formatSeconds(*entry.seconds) : SqlLogModel::tr("running");
    case SqlLogModel::Rows: return entry.rows ? formatCount(*entry.rows) : QString();
    case SqlLogModel::Source: return entry.connection;
    case SqlLogModel::Sql: return entry.sql.left(400).simplified();
    default: return entry.error.left(400).simplified();
    }
}

} // namespace

SqlLogModel::SqlLogModel(QObject *parent)
    : QAbstractTableModel(parent), m_observer([this](const LoggedStatement &entry) { hear(entry); })
{}

void SqlLogModel::hear(const LoggedStatement &entry)
{
    LoggedStatement fit = fitForLog(entry);
    const std::lock_guard lock(m_mutex);
    if (m_heard.empty())
        QMetaObject::invokeMethod(
            this, [this] { QTimer::singleShot(100ms, this, &SqlLogModel::takeHeard); }, Qt::QueuedConnection);
    m_heard[entry.id] = std::move(fit);
    if (m_heard.size() > Capacity)
        m_heard.erase(m_heard.begin());
}

void SqlLogModel::takeHeard()
{
    std::unique_lock lock(m_mutex);
    std::map<quint64, LoggedStatement> heard = std::exchange(m_heard, {});
    lock.unlock();

    for (int row = 0; row < rowCount(); ++row) {
        if (const auto answer = heard.extract(m_entries[row].id)) {
            m_entries[row] = answer.mapped();
            Q_EMIT dataChanged(index(row, 0), index(row, ColumnCount - 1));
        }
    }
    if (heard.empty())
        return;
    if (const int excess = rowCount() + int(heard.size()) - Capacity; excess > 0) {
        beginRemoveRows({}, 0, excess - 1);
        m_entries.erase(m_entries.begin(), m_entries.begin() + excess);
        endRemoveRows();
    }
    beginInsertRows({}, rowCount(), rowCount() + int(heard.size()) - 1);
    for (auto &[id, entry] : heard)
        m_entries.push_back(std::move(entry));
    endInsertRows();
}

void SqlLogModel::clear()
{
    beginResetModel();
    m_entries.clear();
    endResetModel();
}

int SqlLogModel::rowCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : int(m_entries.size());
}

int SqlLogModel::columnCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant SqlLogModel::data(const QModelIndex &index, int role) const
{
    if (!index.isValid())
        return {};
    const LoggedStatement &entry = at(index.row());
    const int column = index.column();
    if (role == Qt::DisplayRole)
        return logCellText(entry, column);
    if (role == Qt::FontRole && (column == Sql || column == Time))
        return Theme::monospace();
    if (role == Qt::ForegroundRole)
        return Theme::color(!entry.error.isEmpty()               ? Tone::Danger
                            : column == Time || column == Source ? Tone::Muted
                                                                 : Tone::Text);
    if (role == Qt::TextAlignmentRole && (column == Duration || column == Rows))
        return int(Qt::AlignRight | Qt::AlignVCenter);
    return {};
}

QVariant SqlLogModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (role == Qt::TextAlignmentRole && (section == Duration || section == Rows))
        return int(Qt::AlignRight | Qt::AlignVCenter);
    if (role != Qt::DisplayRole || orientation != Qt::Horizontal)
        return {};
    return QStringList{tr("Time"), tr("Duration"), tr("Rows"), tr("Connection"), tr("Statement"), tr("Error")}.value(
        section);
}

} // namespace Tusk
