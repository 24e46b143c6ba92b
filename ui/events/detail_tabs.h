#pragma once

#include "core/capture/event_detail.h"

#include <QTabWidget>

class QLabel;
class QTreeWidget;
class QTreeWidgetItem;

namespace Tusk {

class HexView;
class RowTab;

/// One event as its row, as its message's protocol fields, and as bytes. The last two share a selected field.
class DetailTabs : public QTabWidget
{
    Q_OBJECT

public:
    DetailTabs();

    void showDetail(const EventDetail &detail);
    RowTab *rowTab() const { return m_row; }

private:
    void listFields(const EventDetail &detail);
    void highlight(const QTreeWidgetItem *field);
    void selectFieldAt(qsizetype offset);

    RowTab *m_row;
    QTreeWidget *m_fields;
    HexView *m_bytes;
    QLabel *m_caption;
    QLabel *m_heading;
};

} // namespace Tusk
