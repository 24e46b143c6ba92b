#include "ui/notifications/queue_page.h"

#include "core/notify/sending.h"
#include "core/queue/follow_queue.h"
#include "core/settings/preferences.h"
#include "core/text/moment.h"
#include "ui/change/change_dialog.h"
#include "ui/filter/filter_edit.h"
#include "ui/notifications/message_pane.h"
#include "ui/notifications/payload_editor.h"
#include "ui/theme/style_sheet.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/state_stack.h"

#include <QAction>
#include <QCompleter>
#include <QFormLayout>
#include <QLineEdit>
#include <QProcess>

namespace Tusk {

QueuePage::QueuePage(ServerLink &server) : m_server(server), m_pane(new MessagePane("queue", server))
{
    QVBoxLayout *column = flushColumn(this);
    column->addWidget(makeForm());
    column->addWidget(m_pane, 1);
    createActions();
    setFocusProxy(m_channel);

    // Stored messages may be of any day.
    QList<EventColumn> columns = m_pane->list()->model().columns();
    columns.first().characters = 23;
    columns.first().text = [](const EventRow &row) {
        return Preferences::current().display(row.time).toString("yyyy-MM-dd HH:mm:ss.zzz");
    };
    m_pane->list()->setColumns(columns);

    connect(m_pane, &MessagePane::ready, this, [this] {
        m_pane->states()->showEmpty("notifications", tr("Waiting for messages"),
                                    tr("Each appears once, even across a lost connection."));
    });
    connect(m_pane, &MessagePane::ended, this, [this](bool failed) {
        if (!failed && !m_pane->hasEvents())
            m_pane->states()->showEmpty("search", tr("No messages"), tr("Try an earlier start, or fewer conditions."));
    });
    connect(m_table, &QLineEdit::editingFinished, this, &QueuePage::inspectTable);
    showIntroduction();
}

QWidget *QueuePage::makeForm()
{
    auto *strip = new ToolStrip;
    const auto addField = [&](const char *name, const QString &title, const QString &hint, const QString &help,
                              int stretch) {
        auto *field = new QLineEdit;
        field->setObjectName(name);
        field->setAccessibleName(title);
        field->setPlaceholderText(hint);
        field->setToolTip(help);
        strip->row()->addWidget(plainLabel(title, "muted"));
        strip->row()->addWidget(field, stretch);
        connect(field, &QLineEdit::returnPressed, this, &QueuePage::fetch);
        return field;
    };
    const QString times = tr("2027-01-02, 2027-01-02 14:05, yesterday or 2h ago");
    m_table = addField("queueTable", tr("Table"), tr("schema.table"), {}, 3);
    m_channel = addField("queueChannel", tr("Channel"), {}, {}, 3);
    m_from = addField("queueFrom", tr("From"), tr("date or time"), times, 3);
    m_to = addField("queueTo", tr("To"), tr("now"), times + '\n' + tr("A bare date includes that day."), 3);
    m_where = addField("queueWhere", tr("Where"), tr("key=value"),
                       tr("Pairs in data, such as: sport=NFL team.name=\"New York\""), 4);
    m_table->setText(DefaultQueueTable);
    m_from->setText("today");
    return strip;
}

void QueuePage::createActions()
{
    const auto add = [this](const char *name, const QIcon &icon, const QString &title, auto handler) {
        QAction *action = addAction(icon, title, this, handler);
        action->setObjectName(name);
        m_pane->ownerStrip()->addButton(action);
        return action;
    };
    add("fetchQueue", themedIcon("search"), tr("Fetch"), &QueuePage::fetch);
    add("followQueue", themedIcon("play", Tone::Good), tr("Follow"), &QueuePage::follow)
        ->setToolTip(tr("Show the messages since From, then new ones"));
    QAction *stop = add("stopQueue", themedIcon("stop", Tone::Danger), tr("Stop"), [this] { m_pane->stop(); });
    add("publish", themedIcon("edit"), tr("Publish…"), &QueuePage::publish)->setEnabled(!m_server.config().readOnly);
    add("setUpQueue", themedIcon("settings"), tr("Set up…"), &QueuePage::setUp);
    stop->setEnabled(false);
    connect(m_pane, &MessagePane::runningChanged, stop, [this, stop] { stop->setEnabled(m_pane->isRunning()); });
}

void QueuePage::showEvent(QShowEvent *event)
{
    QWidget::showEvent(event);
    inspectTable();
}

void QueuePage::showIntroduction()
{
    m_pane->states()->showEmpty("notifications", tr("Browse a table of messages"),
                                tr("Name a channel. Fetch shows its stored messages; Follow goes on with new ones, and "
                                   "recovers those that a lost connection missed."));
}

void QueuePage::inspectTable()
{
    const auto inspect = [name = m_table->text()](Connection &connection,
                                                  const Context &context) -> Result<QStringList> {
        TUSK_TRY(table, QueueTable::open(connection, name, context.within(10s)));
        return readQueueChannels(connection, table, context).value_or(QStringList());
    };
    whenDone(m_server.pool().run(inspect), this, [this, name = m_table->text()](const Result<QStringList> &channels) {
        if (name != m_table->text())
            return;
        delete m_channel->completer();
        m_channel->setCompleter(new QCompleter(channels.value_or(QStringList()), m_channel));
        useThemeStyleSheet(m_channel->completer()->popup());
        if (channels && m_channel->text().isEmpty())
            m_channel->setText(channels->value(0));
        if (m_pane->isRunning() || m_pane->capture())
            return;
        if (channels) {
            showIntroduction();
            return;
        }
        m_pane->states()->showEmpty("notifications", tr("No queue table here"), channels.error().message);
        m_pane->states()->addButton(tr("Set up a queue table…"), [this] { setUp(); });
    });
}

Result<QueueQuery> QueuePage::readForm() const
{
    const QTimeZone zone = typingZone();
    QueueQuery query{
        .table = m_table->text(), .channel = m_channel->text(), .conditions = QProcess::splitCommand(m_where->text())};
    TUSK_CHECK(checkChannel(query.channel));
    if (!m_from->text().trimmed().isEmpty()) {
        TUSK_TRY(from, parseMoment(m_from->text(), zone));
        query.from = from.first;
    }
    if (!m_to->text().trimmed().isEmpty()) {
        TUSK_TRY(to, parseMoment(m_to->text(), zone));
        query.to = to.last;
    }
    return query;
}

void QueuePage::fetch()
{
    const Result<QueueQuery> query = readForm();
    if (!query) {
        m_pane->banner()->showError(query.error());
        return;
    }
    m_pane->start([config = m_server.config(), query = *query](StreamSink &sink, const Context &context) -> Status {
        TUSK_TRY(connection, Connection::open(config, context));
        return fetchQueue(*connection, query, sink, context);
    });
}

void QueuePage::follow()
{
    Result<QueueQuery> query = readForm();
    if (query && (query->to || !query->conditions.isEmpty()))
        query = fail(Error::Kind::Input, tr("To and Where are for Fetch alone."),
                     tr("Clear them to follow; the filter above the list can narrow what is shown."));
    if (!query) {
        m_pane->banner()->showError(query.error());
        return;
    }
    m_pane->start(
        [config = m_server.config(), options = QueueFollowOptions{query->table, query->channel, query->from}](
            StreamSink &sink, const Context &context) { return followQueue(config, options, sink, context); });
}

void QueuePage::publish()
{
    auto *dialog = new ChangeDialog(m_server.config(), tr("Publish a message"), tr("Publish"), this);
    auto *channel = new QLineEdit(m_channel->text());
    auto *data = new PayloadEditor;
    auto *form = new QWidget;
    auto *rows = new QFormLayout(form);
    rows->setContentsMargins({});
    rows->addRow(tr("C&hannel"), channel);
    rows->addRow(tr("&Data"), data);
    dialog->setForm(form, 2);

    const auto plan = [dialog, channel, data, table = m_table->text()] {
        dialog->setPlanner(
            [table, name = channel->text(), json = data->text()](Connection &connection, const Context &context) {
                return planPublish(connection, table, name, json, context);
            });
    };
    connect(channel, &QLineEdit::textChanged, dialog, plan);
    connect(data, &PayloadEditor::changed, dialog, plan);
    connect(dialog, &QDialog::accepted, this, &QueuePage::inspectTable);
    data->setText("{}");
    dialog->open();
}

void QueuePage::setUp()
{
    auto *dialog = new ChangeDialog(m_server.config(), tr("Set up the queue table"), tr("Set up"), this);
    dialog->setPlanner([table = m_table->text()](Connection &connection, const Context &context) {
        return planQueueInit(connection, table, context);
    });
    connect(dialog, &QDialog::accepted, this, &QueuePage::inspectTable);
    dialog->open();
}

} // namespace Tusk
