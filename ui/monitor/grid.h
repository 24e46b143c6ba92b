#pragma once

#include "core/monitor/series.h"
#include "protocol/base/lsn.h"
#include "ui/theme/theme.h"

#include <QTableView>

namespace Tusk {

struct GridCell
{
    GridCell(QString words = {}, Tone color = Tone::Text) : text(std::move(words)), tone(color) {}

    // What is unknown is a muted dash.
    static GridCell bytes(std::optional<qint64> amount);
    static GridCell seconds(std::optional<double> amount);
    static GridCell count(std::optional<qint64> amount);
    static GridCell position(std::optional<Lsn> lsn);
    static GridCell heading(const QString &title);
    bool operator==(const GridCell &) const = default;

    QString text;
    Tone tone;
    std::optional<double> number; ///< To sort by.
    QString icon;
    Tone iconTone = Tone::Muted;
    QString tooltip;
    bool isMonospace = false;
    bool isBold = false;
};

struct GridRow
{
    QString key;
    QList<GridCell> cells;
};

class GridModel;

/// A table of figures that are replaced at each poll. Its selection and its scroll position stay with the rows' keys.
class Grid : public QTableView
{
    Q_OBJECT

public:
    static constexpr int KeyRole = Qt::UserRole + 1;

    struct Column
    {
        QString title;
        int width = 12; ///< In digits.
        bool isNumeric = false;
        QString tooltip;
    };

    /// With no titles it has no header, and keeps the rows' order.
    Grid(const QString &accessibleName, const QList<Column> &columns);

    void setRows(QList<GridRow> rows);
    /// Mutes every cell.
    void setStale(bool isStale);
    QStringList selectedKeys() const;
    void selectKeys(const QStringList &keys);

Q_SIGNALS:
    void selectedKeysChanged();

private:
    GridModel *m_model;
};

/// Gathers the rows of a two-column Grid of names and values.
class FactRows
{
public:
    static Grid *makeGrid(const QString &accessibleName);

    /// It appears only if a fact follows.
    void heading(const QString &title) { m_heading = title; }
    /// An empty or unknown value is left out. The meaning is the name's tooltip.
    void add(const QString &name, const GridCell &value, const QString &meaning = {});
    void addFlag(const QString &name, std::optional<bool> flag, const QString &meaning = {});

    QList<GridRow> rows;

private:
    QString m_heading;
};

} // namespace Tusk
